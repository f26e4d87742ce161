export * from "./kit5.jsx";
