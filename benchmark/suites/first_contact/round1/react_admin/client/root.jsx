// The entry point for React 18 and later.
import React from "react";
import { createRoot } from "react-dom/client";
import { Office } from "./office.jsx";

createRoot(document.getElementById("root")).render(<Office />);
