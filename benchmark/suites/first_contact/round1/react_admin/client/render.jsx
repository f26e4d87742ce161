// The entry point for React 17.
import React from "react";
import { render } from "react-dom";
import { Office } from "./office.jsx";

render(<Office />, document.getElementById("root"));
