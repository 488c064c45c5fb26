const COMMANDS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Enter: "forward",
  ArrowUp: "up",
  ArrowDown: "down",
  Backspace: "undo",
  u: "undo",
  s: "skip",
  i: "help",
  "?": "help",
};

// What a key asks for: a digit, a command's name, or null for a key that is not ours.
export function meaningOf(event) {
  const isTyping = event.isComposing || event.keyCode === 229 || event.target.matches("input, textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return null;
  // By position, so that AZERTY's digits answer with or without Shift, and the numpad with or without NumLock.
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1] ?? /^[1-9]$/.exec(event.key)?.[0];
  if (digit) return Number(digit);
  if (event.key === "Enter" && event.target.matches("a, button")) return null;
  return COMMANDS[event.key.length === 1 ? event.key.toLowerCase() : event.key] ?? null;
}
