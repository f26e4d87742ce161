// The back office of a sports club. Writes are pessimistic: by default they wait some seconds for an undo.
import React from "react";
import {
  Admin, BooleanField, BooleanInput, Create, Datagrid, DeleteButton, Edit, EditButton, List, NumberField, NumberInput,
  Resource, SearchInput, SelectInput, Show, ShowButton, SimpleForm, SimpleShowLayout, TextField, TextInput, required,
} from "react-admin";
import { provider } from "./provider.js";

const PLANS = ["Family", "Standard", "Standard Plus", "Student"].map((name) => ({ id: name, name }));
const FILTERS = [<SearchInput source="q" alwaysOn />];
const NEEDED = required();

const memberForm = (
  <SimpleForm redirect="list">
    <TextInput source="name" validate={NEEDED} />
    <TextInput source="email" validate={NEEDED} />
    <SelectInput source="plan" choices={PLANS} validate={NEEDED} />
    <BooleanInput source="newsletter" defaultValue={false} />
  </SimpleForm>
);

const MemberList = (props) => (
  <List {...props} filters={FILTERS} sort={{ field: "name", order: "ASC" }}>
    <Datagrid>
      <TextField source="name" />
      <TextField source="email" />
      <TextField source="plan" />
      <ShowButton />
      <EditButton />
      <DeleteButton mutationMode="pessimistic" />
    </Datagrid>
  </List>
);

const MemberShow = (props) => (
  <Show {...props}>
    <SimpleShowLayout>
      <TextField source="name" />
      <TextField source="email" />
      <TextField source="plan" />
      <BooleanField source="newsletter" />
      <NumberField source="paid" label="Paid this year" />
      <NumberField source="due" label="Balance due" />
    </SimpleShowLayout>
  </Show>
);

const MemberCreate = (props) => <Create {...props} redirect="list">{memberForm}</Create>;
const MemberEdit = (props) => <Edit {...props} mutationMode="pessimistic">{memberForm}</Edit>;

const InvoiceList = (props) => (
  <List {...props}>
    <Datagrid>
      <TextField source="name" label="Billed to" />
      <NumberField source="amount" />
    </Datagrid>
  </List>
);

const InvoiceCreate = (props) => (
  <Create {...props} redirect="list">
    <SimpleForm redirect="list">
      <TextInput source="name" label="Billed to" validate={NEEDED} />
      <NumberInput source="amount" validate={NEEDED} />
    </SimpleForm>
  </Create>
);

export const Office = () => (
  <Admin title="Club office" dataProvider={provider} disableTelemetry>
    <Resource name="members" list={MemberList} show={MemberShow} create={MemberCreate} edit={MemberEdit} />
    <Resource name="invoices" list={InvoiceList} create={InvoiceCreate} />
  </Admin>
);
