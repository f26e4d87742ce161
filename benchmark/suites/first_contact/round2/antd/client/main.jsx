import { Layout } from "antd";
import { mount, Navigation } from "kit";
import React, { useState } from "react";
import { Budget } from "./budget.jsx";
import { Requests } from "./requests.jsx";
import { Suppliers } from "./suppliers.jsx";

const PAGES = { Suppliers, Requests, Budget };

function App() {
  const [current, setCurrent] = useState("Suppliers");
  const Page = PAGES[current];
  return (
    <Layout style={{ minHeight: "100vh" }}>
      <Layout.Sider>
        <div style={{ color: "white", fontSize: 18, padding: "16px 24px" }}>Purchasing</div>
        <Navigation
          names={Object.keys(PAGES)}
          theme="dark"
          mode="inline"
          selectedKeys={[current]}
          onClick={({ key }) => setCurrent(key)}
        />
      </Layout.Sider>
      <Layout.Content style={{ padding: 24 }}>
        <Page />
      </Layout.Content>
    </Layout>
  );
}

mount(<App />, document.getElementById("root"));
