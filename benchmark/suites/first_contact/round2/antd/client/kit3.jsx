// What the API of Ant Design 3 needs done in its own way. The build picks one kit.
import { Form, Menu, Modal } from "antd";
import "antd/dist/antd.css";
import React from "react";

export { render as mount } from "react-dom";

export function Navigation({ names, ...props }) {
  return (
    <Menu {...props}>
      {names.map((name) => (
        <Menu.Item key={name}>{name}</Menu.Item>
      ))}
    </Menu>
  );
}

export const FormDialog = Form.create()(({ form, title, fields, initial, onSave, onCancel }) => {
  const submit = () => form.validateFields((errors, values) => errors || onSave(values));
  return (
    <Modal visible title={title} okText="Save" onOk={submit} onCancel={onCancel}>
      <Form layout="vertical">
        {fields.map(({ name, label, control, ...options }) => (
          <Form.Item key={name} label={label}>
            {form.getFieldDecorator(name, { initialValue: initial[name], ...options })(control)}
          </Form.Item>
        ))}
      </Form>
    </Modal>
  );
});
