// Finds and ranks entries as the command's views/search.sql does. It knows nothing of the page.
"use strict";

lorelake.searcher = (catalogue) => {
  const { books } = catalogue, { runs, fold, terms: termsOf } = lorelake.termFinder(catalogue);
  const USUAL_ENTRY_BYTES = 600, MOST_PHRASE_CHECKS = 300, MOST_TITLES = 6;
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const padded = (text) => ` ${fold(text).join(" ")} `;
  const bm25 = (rarity, frequency, size) => Math.log(1 + rarity) * frequency * 2.2 / (frequency + 1.2 * (0.25 + 0.75 * size));

  // A group is a dungeon, whose own entry is followed by its areas', or a book's text outside the key.
  const groups = books.flatMap((book) => [
    ...book.dungeons.map((dungeon) => ({ book, dungeon, first: dungeon.first_entry, count: dungeon.area_count + 1 })),
    { book, first: book.first_entry, count: book.outside_count },
  ]);
  const groupOf = new Array(sum(books.map((book) => book.entry_count)));
  for (const group of groups) groupOf.fill(group, group.first, group.first + group.count);

  /** The heading, parts and monsters of an entry; null for a title. */
  async function textOf(entry) {
    const { book } = groupOf[entry];
    return (await lorelake.load(`search/text-${book.source_id}.js`))[entry - book.first_entry];
  }

  /** Maps each entry that holds the term to how often it does, and in which form. */
  async function hitsOf(term) {
    const hits = new Map();
    for (const form of term.forms) {
      const words = await lorelake.load(`search/words-${form.form.codePointAt(0) % catalogue.word_files}.js`);
      let code = 0;
      for (const step of words.find(([word]) => word === form.form)?.[1].split(",") ?? []) {
        code += +step;
        const entry = code >> 1;
        if (form.language && form.language !== groupOf[entry].book.language) continue;
        if (!hits.has(entry)) hits.set(entry, { uses: 0, isInName: 0, form });
        hits.get(entry).uses += form.weight;
        hits.get(entry).isInName |= code & 1;
      }
    }
    return hits;
  }

  /** Each entry that holds a term, with its own score and its book's. */
  function scored(termHits, sizes) {
    const indexed = books.filter((book) => book.entry_count), usualBookSize = sum(sizes) / indexed.length;
    const rows = new Map(), bookScores = new Map();
    termHits.forEach((hits, term) => {
      const inBooks = new Map();
      for (const [entry, { uses, isInName, form }] of hits) {
        const { book } = groupOf[entry], frequency = uses + 2 * isInName;
        if (!rows.has(entry)) rows.set(entry, { entry, book, forms: new Map(), own: 0 });
        rows.get(entry).forms.set(term, form);
        rows.get(entry).own += bm25(sizes.length / hits.size, frequency, sizes[entry] / USUAL_ENTRY_BYTES);
        inBooks.set(book, (inBooks.get(book) ?? 0) + frequency);
      }
      for (const [book, frequency] of inBooks) {
        book.size ??= sum(sizes.slice(book.first_entry, book.first_entry + book.entry_count));
        const score = bm25(indexed.length / inBooks.size, frequency, book.size / usualBookSize);
        bookScores.set(book, (bookScores.get(book) ?? 0) + score);
      }
    });
    return [...rows.values()].map((row) => ({ ...row, score: row.own + bookScores.get(row.book) }));
  }

  /** Words side by side count for more, and most in a title. This needs the text, so only the best are looked at. */
  async function weighPhrase(rows, phrase) {
    const isOneWord = !phrase.trim().includes(" ");
    await Promise.all(rows.sort((a, b) => b.score - a.score).map(async (row, place) => {
      const { book, dungeon, first } = groupOf[row.entry];
      const isTitle = row.entry === first && (dungeon || !book.dungeons.length);
      if (isTitle && padded(`${dungeon?.name ?? ""} ${book.title}`).includes(phrase)) row.score += row.own;
      else if (isOneWord) row.score += row.forms.get(0).weight === 1 ? row.own / 2 : 0;
      else if (place < MOST_PHRASE_CHECKS) {
        const text = await textOf(row.entry);
        if (text && padded([text.heading, ...text.parts.map(([, part]) => part)].join(" ")).includes(phrase)) row.score += row.own / 2;
      }
    }));
  }

  /** The groups that hold some term, each with its rows, best first. */
  async function matches(words, passes) {
    const index = await lorelake.load("search/index.js"), terms = termsOf(words, index);
    const everyRow = scored(await Promise.all(terms.map(hitsOf)), index.sizes);
    const rows = everyRow.filter((row) => passes(groupOf[row.entry]));
    const isTogether = (row) => row.forms.size === terms.length;
    await weighPhrase(rows.filter(isTogether), padded(words));
    const found = new Map();
    for (const row of rows.sort((a, b) => isTogether(b) - isTogether(a) || b.score - a.score)) {
      found.get(groupOf[row.entry])?.push(row) ?? found.set(groupOf[row.entry], [row]);
    }
    const results = [...found].map(([group, own]) => {
      const isSpread = Boolean(group.dungeon) && terms.every((_, term) => own.some((row) => row.forms.has(term)));
      const together = own.filter(isTogether), isWhole = together.length > 0 || isSpread;
      if (isWhole) own.sort((a, b) => b.forms.size - a.forms.size);
      const isAsTyped = isWhole && terms.every(({ typed }, term) => own.some((row) => row.forms.get(term)?.spelling === typed));
      return { ...group, isWhole, isAsTyped, isTogether: together.length > 0, rows: together.length ? together : own };
    });
    results.sort((a, b) => b.isWhole - a.isWhole || b.isAsTyped - a.isAsTyped
      || b.isTogether - a.isTogether || b.rows[0].score - a.rows[0].score);
    const shown = results.flatMap((result) => result.rows);
    const spellings = terms.map(({ typed }, term) => shown.find((row) => row.forms.has(term))?.forms.get(term).spelling ?? typed);
    const isAsTyped = runs(words).every((word) => spellings.includes(word));
    const marked = new Set(terms.flatMap((term) => term.forms.map(({ form }) => form)));
    const unfiltered = [...new Set(everyRow.map((row) => groupOf[row.entry]))];
    return { results, unfiltered, marked, searchedFor: isAsTyped ? null : spellings.join(" ") };
  }

  /** The books whose title or file name has every word, shortest title first. The last word may be half typed. */
  function booksNamed(text) {
    const words = fold(text), open = /\s$/.test(text) ? null : runs(text).at(-1);
    const isNamed = (book) => {
      const name = `${book.title} ${book.file}`, own = (book.names ??= { runs: runs(name), folded: fold(name) });
      return words.every((word, at) => own.folded.includes(word)
        || (open && at === words.length - 1 && own.runs.some((run) => run.startsWith(open))));
    };
    return words.length ? books.filter(isNamed).sort((a, b) => a.title.length - b.title.length) : [];
  }

  /** What to look for in `monster_words`: whole words if some dungeon has them, else their start. */
  function monsterPatterns(text) {
    const name = padded(text);
    if (!name.trim()) return [];
    const isKnown = groups.some(({ dungeon }) => dungeon?.monster_words.includes(name));
    return catalogue.monsters[name] ?? [isKnown ? name : name.trimEnd()];
  }

  function filterOf({ monster, level, size, system }) {
    const patterns = monsterPatterns(monster), [fewest, most] = size.split("-").map(Number);
    const hasMonster = (names) => patterns.some((pattern) => `${names} `.includes(pattern));
    const fits = (dungeon) => (!patterns.length || hasMonster(dungeon.monster_words))
      && dungeon.area_count >= fewest && dungeon.area_count <= (most || Infinity)
      && (!level || ((dungeon.min_party_level ?? 0) <= +level && +level <= (dungeon.max_party_level ?? Infinity)));
    const passes = ({ book, dungeon }) => (!system || book.system === system)
      && (dungeon ? fits(dungeon) : !patterns.length && !level && !size);
    return { patterns, hasMonster, passes };
  }

  async function find(query) {
    const { words, level } = query, { patterns, hasMonster, passes } = filterOf(query);
    const listed = groups.filter((group) => group.dungeon || !group.book.dungeons.length);
    const found = runs(words).length ? await matches(words, passes) : {
      results: listed.filter(passes).map((group) => ({ ...group, isWhole: true })),
      unfiltered: listed,
      marked: new Set(patterns.flatMap((pattern) => pattern.split(" "))),
    };
    for (const result of found.results) {
      result.isUnsure = Boolean(level) && (result.dungeon.min_party_level ?? result.dungeon.max_party_level) === null;
    }
    found.results.sort((a, b) => b.isWhole - a.isWhole || a.isUnsure - b.isUnsure);

    /** A result's entries with the words, those with the monster first; with no words, those with the monster. */
    async function textsOf({ rows, first, count }) {
      if (!rows && !patterns.length) return [];
      const entries = rows?.map((row) => row.entry) ?? Array.from({ length: count }, (_, place) => first + place);
      const texts = (await Promise.all(entries.map(textOf))).filter(Boolean);
      return rows ? texts.sort((a, b) => hasMonster(b.monsters) - hasMonster(a.monsters))
        : texts.filter((text) => hasMonster(text.monsters));
    }

    const named = booksNamed(words).filter((book) => [null, ...book.dungeons].some((dungeon) => passes({ book, dungeon })));
    const findsAny = (change) => found.unfiltered.some(filterOf({ ...query, ...change }).passes);
    return { ...found, named: named.slice(0, MOST_TITLES), textsOf, findsAny };
  }

  return { fold, find };
};
