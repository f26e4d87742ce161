// What `kit` means on Material-UI 4.
import { ListItem } from "@material-ui/core";
import { createElement } from "react";

export * from "@material-ui/core";
export { Alert, Autocomplete } from "@material-ui/lab";
export { render } from "react-dom";
export const NavItem = (props) => createElement(ListItem, { button: true, ...props });
