import { isRoom, spellCode } from '../../common/web/room_code.js';

const inAddress = () => location.pathname.match(/\/s\/([\w-]+)\/$/)?.[1];

/** Whether the page was opened at a session's own address. */
export const NAMES_SESSION = Boolean(inAddress());

/** The session that this page's address joins. */
export const sessionName = () => inAddress() ?? 'main';

export const pathToRoot = () => (inAddress() ? '../../' : './');

/** Goes from the root to a session without loading the page again, which would cost another tap. @param {string} name */
export const enterSession = (name) => history.replaceState(null, '', `s/${name}/${location.hash}`);

export const describeSession = (name = sessionName()) => (isRoom(name) ? `Room ${spellCode(name)}` : `Session ${name}`);
