// Connects react-admin to the API. The lists are short, so they are filtered, sorted and paged here.
async function call(method, path, record) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "Content-Type": "application/json" },
    body: record && JSON.stringify(record),
  });
  if (!response.ok) throw new Error(response.statusText);
  return { data: await response.json() };
}

async function getList(resource, { filter, sort, pagination }) {
  const { data } = await call("GET", resource);
  const words = (filter?.q ?? "").toLowerCase();
  const found = data.filter((record) => Object.values(record).join(" ").toLowerCase().includes(words));
  const sign = sort.order === "DESC" ? -1 : 1;
  found.sort((a, b) => sign * `${a[sort.field]}`.localeCompare(`${b[sort.field]}`, "en", { numeric: true }));
  const start = (pagination.page - 1) * pagination.perPage;
  return { data: found.slice(start, start + pagination.perPage), total: found.length };
}

export const provider = {
  getList,
  getOne: (resource, { id }) => call("GET", `${resource}/${id}`),
  async getMany(resource, { ids }) {
    const { data } = await call("GET", resource);
    return { data: data.filter((record) => ids.includes(record.id)) };
  },
  create: (resource, { data }) => call("POST", resource, data),
  update: (resource, { id, data }) => call("PUT", `${resource}/${id}`, data),
  delete: (resource, { id }) => call("DELETE", `${resource}/${id}`),
  async deleteMany(resource, { ids }) {
    await Promise.all(ids.map((id) => call("DELETE", `${resource}/${id}`)));
    return { data: ids };
  },
};
