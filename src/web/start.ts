/** Of all the features that the page needs, these two were the last to reach Chrome, Firefox and Safari. */
const isRecent = "fromBase64" in Uint8Array && "toHex" in Uint8Array.prototype;

// The rest of the page is a separate file, because an old browser may not even parse it.
if (isRecent) void import("./main.tsx");
else document.getElementById("too-old")?.removeAttribute("hidden");
