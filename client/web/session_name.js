/** The session that this page's address joins. */
export const SESSION_NAME = location.pathname.match(/\/s\/([\w-]+)\/$/)?.[1] ?? 'main';
