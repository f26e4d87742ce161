import { Button, Card, Input, InputNumber, Select, Switch, Table } from "antd";
import { FormDialog } from "kit";
import React, { useState } from "react";
import { useResource } from "./api.js";

const CATEGORIES = ["Cleaning", "Packaging", "Packaging materials", "Stationery", "Transport"];
const BLANK = { terms: 30, preferred: false };
const FIELDS = [
  { name: "name", label: "Name", rules: [{ required: true }], control: <Input /> },
  { name: "email", label: "Email", rules: [{ required: true, type: "email" }], control: <Input /> },
  {
    name: "category",
    label: "Category",
    rules: [{ required: true }],
    control: (
      <Select placeholder="Choose one">
        {CATEGORIES.map((name) => (
          <Select.Option key={name} value={name}>
            {name}
          </Select.Option>
        ))}
      </Select>
    ),
  },
  { name: "terms", label: "Payment terms (days)", control: <InputNumber min={0} /> },
  { name: "preferred", label: "Preferred", valuePropName: "checked", control: <Switch /> },
];

export function Suppliers() {
  const [suppliers, save] = useResource("suppliers");
  const [edited, setEdited] = useState(null);
  const columns = [
    { title: "Name", dataIndex: "name", sorter: (a, b) => a.name.localeCompare(b.name) },
    { title: "Email", dataIndex: "email" },
    { title: "Category", dataIndex: "category" },
    { title: "Terms", dataIndex: "terms", render: (days) => `${days} days` },
    { title: "Preferred", dataIndex: "preferred", render: (yes) => (yes ? "Yes" : "No") },
    { title: "Actions", key: "actions", render: (_, row) => <a onClick={() => setEdited(row)}>Edit</a> },
  ];
  const add = (
    <Button type="primary" onClick={() => setEdited(BLANK)}>
      New supplier
    </Button>
  );
  return (
    <Card title="All suppliers" extra={add}>
      <Table rowKey="id" columns={columns} dataSource={suppliers} />
      {edited && (
        <FormDialog
          title={edited.id ? "Edit supplier" : "New supplier"}
          fields={FIELDS}
          initial={edited}
          onSave={async (values) => (await save(edited.id, values, "Supplier saved")) && setEdited(null)}
          onCancel={() => setEdited(null)}
        />
      )}
    </Card>
  );
}
