"""Math answers: text becomes tokens, then a tree, and two trees are compared by value."""
