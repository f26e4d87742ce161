import { Button, Card, Col, Input, InputNumber, Row, Statistic, Table } from "antd";
import { FormDialog } from "kit";
import React, { useState } from "react";
import { useResource } from "./api.js";

const FIGURES = { allocated: "Allocated", spent: "Spent", unspent: "Unspent" };
const COLUMNS = [
  { title: "Purpose", dataIndex: "name" },
  { title: "Amount", dataIndex: "amount", align: "right" },
];
const FIELDS = [
  { name: "name", label: "Purpose", rules: [{ required: true }], control: <Input /> },
  { name: "amount", label: "Amount", rules: [{ required: true }], control: <InputNumber min={0} /> },
];

export function Budget() {
  const [budget] = useResource("budget", null);
  const [transfers, save] = useResource("transfers");
  const [adding, setAdding] = useState(false);

  async function transfer({ name, amount }) {
    if (await save(null, { name, amount: Number(amount).toFixed(2) }, "Transfer requested")) setAdding(false);
  }

  return (
    <>
      <Row gutter={16} style={{ marginBottom: 16 }}>
        {budget &&
          Object.entries(FIGURES).map(([key, title]) => (
            <Col key={key} span={8}>
              <Card>
                <Statistic title={title} value={budget[key]} precision={2} />
              </Card>
            </Col>
          ))}
      </Row>
      <Card title="Transfers to next quarter" extra={<Button onClick={() => setAdding(true)}>New transfer</Button>}>
        <Table rowKey="id" columns={COLUMNS} dataSource={transfers} pagination={false} />
      </Card>
      {adding && (
        <FormDialog
          title="New transfer"
          fields={FIELDS}
          initial={{}}
          onSave={transfer}
          onCancel={() => setAdding(false)}
        />
      )}
    </>
  );
}
