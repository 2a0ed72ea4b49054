// RUN: opt --split-input-file

return 1
// -----
// A section with nothing in it gets no divider.

// check: return 1
// not: -----
