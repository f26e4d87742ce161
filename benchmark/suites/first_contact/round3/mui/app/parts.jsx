import { IconButton, Paper, SvgIcon, Table, TableBody, TableCell, TableHead, TableRow, Tooltip, Typography } from "kit";

const ICONS = {
  pencil: "M4 20v-4L16 4l4 4L8 20z",
  bin: "M5 4h14v2H5zM6 8h12l-1 13H7z",
  dots: "M10 4h4v4h-4zM10 10h4v4h-4zM10 16h4v4h-4z",
};

export const Action = ({ title, icon, onClick }) => (
  <Tooltip title={title}>
    <IconButton size="small" aria-label={title} onClick={onClick}>
      <SvgIcon><path d={ICONS[icon]} /></SvgIcon>
    </IconButton>
  </Tooltip>
);

export const Heading = ({ text, children }) => (
  <div style={{ display: "flex", justifyContent: "space-between", margin: "16px 0" }}>
    <Typography variant="h5">{text}</Typography>
    {children}
  </div>
);

// `columns` maps each heading to a function that gives a row's cell.
export const Listing = ({ rows, columns }) => (
  <Paper>
    <Table size="small">
      <TableHead>
        <TableRow>{Object.keys(columns).map((name) => <TableCell key={name}>{name}</TableCell>)}</TableRow>
      </TableHead>
      <TableBody>
        {rows.map((row) => (
          <TableRow key={row.id} hover>
            {Object.entries(columns).map(([name, cell]) => <TableCell key={name}>{cell(row)}</TableCell>)}
          </TableRow>
        ))}
      </TableBody>
    </Table>
  </Paper>
);
