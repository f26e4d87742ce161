import "antd/dist/reset.css";
import { createRoot } from "react-dom/client";

export * from "./since4.jsx";

export const mount = (element, container) => createRoot(container).render(element);
