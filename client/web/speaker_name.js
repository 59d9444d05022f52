const MAX_NAME_BYTES = 64;

/** As the server takes names: no controls, no half characters, and not blank. @param {string} typed */
function clean(typed) {
  const name = typed.replace(/[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/gu, '').trim();
  return /[^\s\p{Cf}]/u.test(name) ? name : '';
}

/**
 * Lets the guest rename their phone, and says so if the name cannot be as they typed it.
 * @param {HTMLInputElement} input
 * @param {HTMLElement} remark
 * @param {import('./speaker/follower.js').Follower} follower
 */
export function wireNameField(input, remark, follower) {
  function read() {
    const whole = clean(input.value);
    const name = clean(whole.slice(0, new TextEncoder().encodeInto(whole, new Uint8Array(MAX_NAME_BYTES)).read));
    remark.textContent = !name ? 'A name cannot be blank.' : name === whole ? '' : 'That is too long, so its end is cut off.';
    return name;
  }

  input.oninput = read;
  input.onchange = () => {
    const name = read();
    if (name) follower.change({ name });
    input.blur();
  };
}
