// Finds dungeons and areas by their words and facts. It knows nothing of the page.
"use strict";

lorelake.searcher = ({ folding, word_files: wordFiles, books }) => {
  const plurals = new Map(Object.entries(folding.plurals));
  const endings = folding.endings.map(([pattern, replacement]) => [
    new RegExp(pattern.replaceAll("\\w", "[\\p{L}\\p{N}]"), "u"), replacement,
  ]);
  const dungeons = books.flatMap((book) => book.dungeons.map((dungeon) => Object.assign(dungeon, { book })));
  // Each dungeon has an entry of its own, followed by one for each area.
  const entryCount = dungeons.reduce((sum, dungeon) => sum + dungeon.area_count + 1, 0);
  const IN_TEXT = 1, IN_NAME = 3, WHOLE_WORD = 2;

  function runs(text) {
    const plain = text.normalize("NFKD").toLowerCase().replaceAll("ß", "ss").replaceAll("ς", "σ")
      .replace(/[\u0300-\u036f]/g, "").replace(/[^\0-\x7f]/g, (letter) => folding.letters[letter] ?? letter);
    return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  }

  function singular(word) {
    word = plurals.get(word) ?? word;
    if (word.length > 3 && /(?<![su])s$/.test(word)) word = word.slice(0, -1);
    return endings.reduce((folded, [ending, replacement]) => folded.replace(ending, replacement), word);
  }

  const fold = (text) => runs(text).map(singular);

  /** The last word may be half typed: "skel" starts a word, and "zombi" lacks only its e. */
  function terms(text) {
    return runs(text).map((typed, place, all) => {
      const word = singular(typed), completed = singular(`${typed}e`);
      const isOpen = place === all.length - 1 && !/\s$/.test(text);
      return { word, fits: (other) => other === word || (isOpen && (other.startsWith(typed) || other === completed)) };
    });
  }

  /** How well each entry holds the term, or 0. */
  async function weights(term) {
    const found = new Uint8Array(entryCount);
    for (const [word, steps] of await lorelake.load(`search/words-${term.word.codePointAt(0) % wordFiles}.js`)) {
      if (!term.fits(word)) continue;
      let hit = 0;
      for (const step of steps.split(",")) {
        hit += +step;
        const weight = (hit & 1 ? IN_NAME : IN_TEXT) * (word === term.word ? WHOLE_WORD : 1);
        found[hit >> 1] = Math.max(found[hit >> 1], weight);
      }
    }
    return found;
  }

  /** Null unless the dungeon holds every term. Its places are its areas' positions, best first. */
  function match(dungeon, termWeights, inTitle) {
    const first = dungeon.first_entry;
    const own = termWeights.map((found, term) => Math.max(found[first], inTitle[term] ? IN_NAME : 0));
    const isHeld = own.map(Boolean), places = [];
    for (let position = 1; position <= dungeon.area_count; position++) {
      let held = 0, weight = 0;
      termWeights.forEach((found, term) => {
        if (!found[first + position]) return;
        isHeld[term] = true;
        held++;
        weight += found[first + position];
      });
      if (held) places.push({ position, held, weight });
    }
    if (!isHeld.every(Boolean)) return null;
    places.sort((a, b) => b.held - a.held || b.weight - a.weight);
    const best = places[0] ?? { held: 0, weight: 0 };
    const equals = places.filter((place) => place.held === best.held);
    const together = Math.max(best.held, own.filter(Boolean).length);
    const score = 100 * together + best.weight + 2 * own.reduce((a, b) => a + b, 0) + Math.log1p(equals.length);
    return { score, places: (best.held < termWeights.length ? places : equals).map((place) => place.position) };
  }

  /** What to look for in `monster_words`: whole words if some dungeon has them, else their start. */
  function monsterPattern(text) {
    const words = fold(text).join(" ");
    if (!words) return "";
    return dungeons.some((dungeon) => dungeon.monster_words.includes(` ${words} `)) ? ` ${words} ` : ` ${words}`;
  }

  async function find({ words, monster, level, size, system }) {
    const wanted = terms(words), creature = monsterPattern(monster);
    const termWeights = await Promise.all(wanted.map(weights));
    const [fewest, most] = size.split("-").map(Number);
    const passes = (dungeon) => dungeon.monster_words.includes(creature)
      && dungeon.area_count >= fewest && dungeon.area_count <= (most || Infinity)
      && (!level || ((dungeon.min_party_level ?? 0) <= +level && +level <= (dungeon.max_party_level ?? Infinity)));
    const results = [];
    for (const book of books) {
      if (system && book.system !== system) continue;
      const titleWords = book.title_words.split(" ");
      const inTitle = wanted.map((term) => titleWords.some(term.fits));
      if (!book.dungeons.length && !creature && !level && !size && inTitle.every(Boolean)) {
        results.push({ book, score: 100 * wanted.length, places: [], isUnsure: false });
      }
      for (const dungeon of book.dungeons.filter(passes)) {
        const matched = match(dungeon, termWeights, inTitle);
        const isUnsure = Boolean(level) && (dungeon.min_party_level ?? dungeon.max_party_level) === null;
        if (matched) results.push({ book, dungeon, isUnsure, ...matched });
      }
    }
    results.sort((a, b) => a.isUnsure - b.isUnsure || b.score - a.score);
    return { results, creature, marked: wanted.length ? wanted : terms(monster) };
  }

  return { fold, find };
};
