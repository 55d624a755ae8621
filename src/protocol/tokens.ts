/** The herdr tokens of protocol 1. */
export const REQUEST_TOKEN = "ovvi-req";
export const OPEN_MARK = "ovvi-open";
export const SHOWN_MARK = "ovvi-shown";
