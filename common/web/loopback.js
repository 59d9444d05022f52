/** The address that brought a page here is known to work for others too, even through a proxy, unless it is this. */
export const isLoopback = () => /^(localhost|.*\.localhost|127\..*|\[::1\])$/.test(location.hostname);
