// The club's data, and the release that is being served. Every framework works on these.

export class Refusal extends Error {}

const FOUNDER = "Imke Sorel";

export const club = { release: {}, members: [], changes: [], refusals: 0, queryMisses: 0 };

export function reset(release) {
  Object.assign(club, { release, members: [FOUNDER], changes: [], refusals: 0, queryMisses: 0 });
}

export function create(name) {
  if (club.release.answer === "refusal") {
    club.refusals += 1;
    throw new Refusal("The club takes no new members this month");
  }
  club.changes.push(`create ${name}`);
  return { id: club.members.push(name), name };
}

export function remove(name) {
  club.changes.push(`remove ${name}`);
  club.members = club.members.filter((member) => member !== name);
  return { id: 0, name };
}

// Gives { member } or { error }, for the frameworks that have no errors of their own.
export function attempt(operation, name) {
  try {
    return { member: operation(name) };
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
    throw error;
  }
}
