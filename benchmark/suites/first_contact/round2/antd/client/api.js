import { message } from "antd";
import { useEffect, useState } from "react";

// Gives a resource of the API, and a function that saves a row of it and tells whether that worked.
export function useResource(name, initial = []) {
  const [data, setData] = useState(initial);
  const load = async () => setData(await (await fetch(`/api/${name}`)).json());
  useEffect(() => void load(), [name]);

  async function save(id, fields, notice) {
    const response = await fetch(id ? `/api/${name}/${id}` : `/api/${name}`, {
      method: id ? "PATCH" : "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
    });
    if (response.ok) {
      await load();
      message.success(notice);
    } else {
      message.error("That could not be saved");
    }
    return response.ok;
  }

  return [data, save];
}
