// The menu and the form as they are written from Ant Design 4 on.
import { Form, Menu, Modal } from "antd";
import React from "react";

export function Navigation({ names, ...props }) {
  return <Menu {...props} items={names.map((name) => ({ key: name, label: name }))} />;
}

export function FormDialog({ title, fields, initial, onSave, onCancel }) {
  const [form] = Form.useForm();
  return (
    <Modal open title={title} okText="Save" onOk={() => form.submit()} onCancel={onCancel}>
      <Form form={form} layout="vertical" initialValues={initial} onFinish={onSave}>
        {fields.map(({ control, ...item }) => (
          <Form.Item key={item.name} {...item}>
            {control}
          </Form.Item>
        ))}
      </Form>
    </Modal>
  );
}
