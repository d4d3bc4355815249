// A page and its state live in the address, as #/page?name=value&…

export function readAddress() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { page, state: Object.fromEntries(new URLSearchParams(query)) };
}

export function writeAddress(page, state) {
  const given = Object.entries(state).filter(([, value]) => value !== "");
  const query = String(new URLSearchParams(given)).replace(/%(2C|2F|3A|3B)/g, decodeURIComponent);
  history.replaceState(null, "", `#/${page}${query && "?"}${query}`);
}
