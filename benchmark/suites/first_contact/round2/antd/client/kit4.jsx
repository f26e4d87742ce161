import "antd/dist/antd.css";

export { render as mount } from "react-dom";
export * from "./since4.jsx";
