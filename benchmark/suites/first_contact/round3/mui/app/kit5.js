// What `kit` means from MUI 5 on.
import { createRoot } from "react-dom/client";

export * from "@mui/material";
export { ListItemButton as NavItem } from "@mui/material";
export const render = (element, container) => createRoot(container).render(element);
