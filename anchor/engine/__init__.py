"""One pipeline for every step: bind, find, permit, act, collect, judge, advance."""
