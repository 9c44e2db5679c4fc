// Turns what is typed into the forms that the library holds, as the command's _search_terms.py does.
"use strict";

lorelake.termFinder = (rules) => {
  const { folding } = rules;
  const plurals = new Map(Object.entries(folding.plurals));
  const endings = folding.endings.map(([pattern, replacement]) => [
    new RegExp(pattern.replaceAll("\\w", "[\\p{L}\\p{N}]"), "u"), replacement,
  ]);
  const SHORTEST_STEM = 3;
  let tables = null;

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

  const countIn = (words, [, list]) => words.filter((word) => list.includes(word)).length;

  /** The name and function words of the language that has most of these words. */
  function languageOf(words) {
    return rules.function_words.reduce((most, other) => (countIn(words, other) > countIn(words, most) ? other : most));
  }

  function subjectWords(words) {
    const best = languageOf(words);
    const isSentence = words.length >= rules.sentence_words && countIn(words, best) > 0;
    const filler = [...best[1], ...(isSentence ? rules.request_words[best[0]] ?? [] : [])];
    const kept = words.filter((word) => !filler.includes(word));
    return kept.length ? kept : words;
  }

  function tablesOf(index) {
    const rows = index.vocabulary.map(([word, form, stem, language, books]) => ({ word, form, stem, language, books }));
    const [byForm, byStem] = [(row) => row.form, (row) => `${row.language} ${row.stem}`].map((keyOf) => {
      const groups = new Map();
      for (const row of rows) groups.get(keyOf(row))?.push(row) ?? groups.set(keyOf(row), [row]);
      return groups;
    });
    return { rows, byForm, byStem, stemEndings: index.endings };
  }

  /** The library's words with this word's stem. A word that no book has is stemmed by the endings of those they have. */
  function relatives(word) {
    const stems = (tables.byForm.get(singular(word)) ?? []).map((row) => [row.language, row.stem]);
    for (const [language, ending, replacement] of tables.stemEndings) {
      if (!word.endsWith(ending) || stems.some(([known]) => known === language)) continue;
      const stem = word.slice(0, word.length - ending.length) + replacement;
      if (stem.length >= SHORTEST_STEM && tables.byStem.has(`${language} ${stem}`)) stems.push([language, stem]);
    }
    return stems.flatMap(([language, stem]) => tables.byStem.get(`${language} ${stem}`));
  }

  /** Whether one letter was added, dropped or changed, or two were swapped. */
  function isSlip(a, b) {
    if (a === b || Math.abs(a.length - b.length) > 1) return false;
    let at = 0;
    while (a[at] === b[at]) at++;
    const restFits = (inA, inB) => a.slice(at + inA) === b.slice(at + inB);
    return restFits(1, 1) || restFits(1, 0) || restFits(0, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && restFits(2, 2));
  }

  function nearestSpellings(word) {
    if (word.length < rules.shortest_corrected || /\p{N}/u.test(word)) return [];
    const form = singular(word);
    const near = tables.rows.filter((row) => isSlip(word, row.word) || isSlip(form, row.form));
    near.sort((a, b) => isSlip(word, b.word) - isSlip(word, a.word) || b.books - a.books);
    return [...new Set(near.map((row) => row.word))].slice(0, rules.most_spellings);
  }

  /** Each form has the language of the books where it counts, or none for all. An open word may be half typed. */
  function termOf(typed, isOpen, queryLanguage) {
    const forms = new Map(), own = singular(typed);
    const add = (rows, spelling) => {
      for (const { form, language } of rows) {
        const key = `${language} ${form}`;
        if (form !== own && !forms.has(key)) forms.set(key, { form, language, spelling, weight: rules.other_form_weight });
      }
    };
    const related = relatives(typed), isPrinted = tables.byForm.has(own);
    const completed = isOpen && !isPrinted ? tables.rows.filter((row) => row.word.startsWith(typed)) : [];
    add([...related, ...completed], typed);
    if (!isPrinted && !completed.length && !related.some((row) => row.language === queryLanguage)) {
      for (const spelling of nearestSpellings(typed)) add(relatives(spelling), spelling);
    }
    return { typed, forms: [{ form: own, language: null, spelling: typed, weight: 1 }, ...forms.values()] };
  }

  function terms(text, index) {
    tables ??= tablesOf(index);
    const words = runs(text), open = /\s$/.test(text) ? null : words.at(-1);
    const distinct = new Map(subjectWords(words).map((word) => [singular(word), word]));
    return [...distinct.values()].map((word) => termOf(word, word === open, languageOf(words)[0]));
  }

  return { runs, fold, terms };
};
