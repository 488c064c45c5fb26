const COMMANDS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Enter: "forward",
  ArrowUp: "up",
  ArrowDown: "down",
  Backspace: "undo",
  u: "undo",
  s: "skip",
  f: "flag",
  i: "help",
  "?": "help",
};
const IN_A_FIELD = { Enter: "confirm", ArrowUp: "up", ArrowDown: "down", Escape: "leaveField" };

// What a key asks for: a digit, a command's name, or null for a key that is not ours.
export function meaningOf(event) {
  // Safari ends a composition before its last key arrives, and only keyCode 229 tells.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (isComposing || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea, select")) return null;
  if (event.target.matches("input")) {
    return event.key === "Backspace" && !event.target.value ? "undo" : (IN_A_FIELD[event.key] ?? null);
  }
  // By position, so that AZERTY's digits answer with or without Shift, and the numpad with or without NumLock.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? /^\d$/.exec(event.key)?.[0];
  if (digit) return Number(digit);
  if (event.key === "Enter" && event.target.matches("a, button")) return null;
  return COMMANDS[event.key.length === 1 ? event.key.toLowerCase() : event.key] ?? null;
}
