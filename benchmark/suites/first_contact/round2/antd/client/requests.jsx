import { Button, Card, Popconfirm, Table, Tag } from "antd";
import React from "react";
import { useResource } from "./api.js";

const COLOURS = { Pending: "gold", Approved: "green", Rejected: "red" };

export function Requests() {
  const [requests, save] = useResource("requests");
  const decision = (row, verb, status) => (
    <Popconfirm
      title={`${verb} this request?`}
      onConfirm={() => save(row.id, { status }, `Request ${status.toLowerCase()}`)}
    >
      <Button type="link">{verb}</Button>
    </Popconfirm>
  );
  const actions = (_, row) =>
    row.status === "Pending" && (
      <>
        {decision(row, "Approve", "Approved")}
        {decision(row, "Reject", "Rejected")}
      </>
    );
  const columns = [
    { title: "Item", dataIndex: "name" },
    { title: "Requested by", dataIndex: "requester" },
    { title: "Amount", dataIndex: "amount", align: "right" },
    { title: "Status", dataIndex: "status", render: (status) => <Tag color={COLOURS[status]}>{status}</Tag> },
    { title: "Actions", key: "actions", render: actions },
  ];
  return (
    <Card title="Purchase requests">
      <Table rowKey="id" columns={columns} dataSource={requests} />
    </Card>
  );
}
