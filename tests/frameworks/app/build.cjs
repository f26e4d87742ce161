// Bundles the server and each page's script into the folder that is given. NODE_PATH says where the packages are.
const { buildSync } = require("esbuild");

const outdir = process.argv[2];
const shared = {
  absWorkingDir: __dirname,
  nodePaths: [process.env.NODE_PATH],
  bundle: true,
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "error",
};

buildSync({ ...shared, entryPoints: ["server/main.js"], platform: "node", outfile: `${outdir}/server.cjs` });
buildSync({
  ...shared,
  entryPoints: ["apollo.js", "htmx.js", "react.jsx", "socketio.js", "trpc.js"].map((file) => `client/${file}`),
  format: "esm",
  minify: true,
  outdir: `${outdir}/static`,
});
