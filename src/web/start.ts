/** Of all that the page needs, these came last to Chrome, Firefox and Safari. */
const isRecent = "fromBase64" in Uint8Array && "toHex" in Uint8Array.prototype;

// The rest is a file apart, because an old browser may not even parse it.
if (isRecent) void import("./main.tsx");
else document.getElementById("too-old")?.removeAttribute("hidden");
