// The importer's messages, for a host who has never seen song.json.

/** What the Songs view calls each key. @type {Record<string, string>} */
const LABELS = {
  bpm: 'the tempo',
  metre: 'the metre',
  bars: 'the number of bars',
  sections: 'the bars per section',
  downbeat: 'the downbeat',
  title: 'the title',
  layers: 'the layers',
  arrangements: 'the sections',
  start_bar: 'the first bar',
  name: 'the name',
  skip: 'the files to skip',
  keep: 'the files to keep',
};

/** @param {string} message */
export const inPlainWords = (message) =>
  message
    .replace(/"(\w+)"/g, (quoted, key) => (Object.hasOwn(LABELS, key) ? LABELS[key] : quoted))
    .replace(/^(the|there|bars|it|all) /, (word) => word[0].toUpperCase() + word.slice(1));

/** What follows a guess's semicolon is for those who edit song.json. @param {string} guess */
export const plainGuess = (guess) => inPlainWords(guess.replace(/; (set|list) .*/, ''));
