// What stands in for a missing title.
export const UNTITLED = "Untitled";
