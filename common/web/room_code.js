/** Whether a session's name is a room's code. @param {string} name */
export const isRoom = (name) => /^\d{9}$/.test(name);

/** In threes, as one would say it. @param {string} code */
export const spellCode = (code) => code.replace(/...(?=.)/g, '$&\u00a0');
