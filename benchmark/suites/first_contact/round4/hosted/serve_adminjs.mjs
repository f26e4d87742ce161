// Serves a tool hire shop's back office with the AdminJS in HOSTED_TREE. The records are in a JSON file.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const { HOSTED_TREE, HOSTED_FOLDER, HOSTED_EMAIL, HOSTED_PASSWORD, HOSTED_POLICY } = process.env;
const FILE = path.join(HOSTED_FOLDER, "records.json");

// The parent holds the other end of standard input, so it closes however the parent ends.
process.stdin.resume().on("close", () => {
  fs.rmSync(HOSTED_FOLDER, { recursive: true, force: true });
  process.exit(0);
});
// AdminJS writes a bundle into the working folder, and looks there for the packages that build it.
process.chdir(HOSTED_FOLDER);
fs.symlinkSync(path.join(HOSTED_TREE, "node_modules"), "node_modules", "junction");
process.env.NODE_ENV = "production";

const require = createRequire(path.join(HOSTED_TREE, "package.json"));

async function load(name) {
  const folder = path.join(HOSTED_TREE, "node_modules", name);
  const manifest = JSON.parse(fs.readFileSync(path.join(folder, "package.json")));
  if (manifest.type !== "module") return require(name);
  return import(pathToFileURL(path.join(folder, manifest.exports["."].import)));
}

const core = await load("adminjs");
const plugin = await load("@adminjs/express");
const AdminJS = core.default ?? core;
const { BaseProperty, BaseRecord, BaseResource, ValidationError } = core;

const FIELDS = {
  customers: { name: "string", email: "string", phone: "string", kind: ["Private", "Trade", "Charity"] },
  tools: { name: "string", code: "string", dailyRate: "number", deposit: "number" },
  rentals: { name: "string", customer: "reference", days: "number", handover: ["Pickup", "Delivery"], insured: "boolean" },
  payments: { name: "string", amount: "number" },
};

const read = () => JSON.parse(fs.readFileSync(FILE));

function write(change) {
  const tables = read();
  const result = change(tables);
  fs.writeFileSync(`${FILE}.part`, JSON.stringify(tables));
  fs.renameSync(`${FILE}.part`, FILE);
  return result;
}

function append(rows, fields) {
  const row = { id: Math.max(100, ...rows.map(({ id }) => id)) + 1, ...fields };
  rows.push(row);
  return row;
}

function stored(type, value) {
  if (type === "boolean") return String(value) === "true";
  if (value === undefined || value === null || value === "") return null;
  return type === "number" || type === "reference" ? Number(value) : value;
}

class Field extends BaseProperty {
  constructor(name, type, position) {
    super({ path: name, type: Array.isArray(type) ? "string" : type, isId: name === "id", position });
    this.choices = Array.isArray(type) ? type : null;
  }
  availableValues() { return this.choices; }
  reference() { return this.type() === "reference" ? `${this.name()}s` : null; }
  isRequired() { return this.name() === "name"; }
  isEditable() { return !this.isId(); }
}

class Table extends BaseResource {
  constructor(kind) {
    super();
    this.kind = kind;
    this.fields = Object.entries({ id: "number", ...FIELDS[kind] }).map(([name, type], at) => new Field(name, type, at));
  }
  id() { return this.kind; }
  databaseName() { return "Tool hire"; }
  databaseType() { return "other"; }
  properties() { return this.fields; }
  property(name) { return this.fields.find((field) => field.name() === name) ?? null; }

  matching(filter) {
    const fits = (row) => Object.entries(filter?.filters ?? {}).every(([name, { value }]) =>
      String(row[name]).toLowerCase().includes(String(value).toLowerCase()));
    return read()[this.kind].filter(fits);
  }
  async count(filter) { return this.matching(filter).length; }
  async find(filter, { limit = 10, offset = 0, sort: { sortBy = "id", direction = "asc" } = {} } = {}) {
    const rows = this.matching(filter);
    rows.sort((a, b) => String(a[sortBy]).localeCompare(String(b[sortBy]), "en", { numeric: true }));
    if (direction === "desc") rows.reverse();
    return rows.slice(offset, offset + limit).map((row) => new BaseRecord(row, this));
  }
  async findMany(ids) {
    const wanted = ids.map(Number);
    return read()[this.kind].filter(({ id }) => wanted.includes(id)).map((row) => new BaseRecord(row, this));
  }
  async findOne(id) { return (await this.findMany([id]))[0] ?? null; }

  checked(params) {
    if (!params.name) throw new ValidationError({ name: { type: "required", message: "Name is required" } });
    return Object.fromEntries(Object.entries(FIELDS[this.kind]).map(([name, type]) => [name, stored(type, params[name])]));
  }
  async create(params) { return write((tables) => append(tables[this.kind], this.checked(params))); }
  async update(id, params) {
    return write((tables) => {
      const row = tables[this.kind].find((each) => each.id === Number(id));
      // A second save changes no field, so each one is noted.
      append(tables.saves, { name: row.name });
      return Object.assign(row, this.checked({ ...row, ...params }));
    });
  }
  async delete(id) {
    write((tables) => { tables[this.kind] = tables[this.kind].filter((row) => row.id !== Number(id)); });
  }
}

const admin = new AdminJS({
  resources: Object.keys(FIELDS).map((kind) => ({ resource: new Table(kind), options: {} })),
  branding: { companyName: "Tool hire" },
});
const login = {
  authenticate: (email, password) => (email === HOSTED_EMAIL && password === HOSTED_PASSWORD ? { email } : null),
  cookiePassword: HOSTED_PASSWORD,
};
const app = require("express")();
app.use((request, response, next) => {
  response.set("Content-Security-Policy", HOSTED_POLICY);
  next();
});
const sessions = { resave: false, saveUninitialized: false };
app.use(admin.options.rootPath, (plugin.default ?? plugin).buildAuthenticatedRouter(admin, login, null, sessions));
await admin.initialize();
const server = app.listen(0, "127.0.0.1", () => {
  fs.writeFileSync("port.part", String(server.address().port));
  fs.renameSync("port.part", "port");
});
