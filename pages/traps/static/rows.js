// Quirks of the table of members.

const ROW_HEIGHT = 56;
const ROWS_IN_VIEW = 10;
const body = document.querySelector("tbody");

function whenPointerArrives(change) {
  const listen = ({ target }) => {
    if (!target.matches("button")) return;
    body.removeEventListener("pointerover", listen);
    change(target.closest("tr"));
  };
  body.addEventListener("pointerover", listen);
}

export const ROW_QUIRKS = {
  // One cached row shows at once, and the others when they have loaded.
  loading() {
    const rows = [...body.rows];
    const show = (shown, busy) => {
      body.replaceChildren(...shown);
      body.parentElement.ariaBusy = busy;
      document.querySelector("#loading").hidden = !busy;
    };
    show(rows.filter(({ dataset }) => dataset.name.endsWith("Jr")), true);
    fetch("/members/ready").then(() => show(rows, false));
  },

  resorted_rows() {
    whenPointerArrives(() => body.replaceChildren(...[...body.rows].reverse().map((row) => row.cloneNode(true))));
  },

  // A live update drops the member, and the same nodes are reused for a newcomer.
  recycled_row() {
    whenPointerArrives((row) => {
      row.cells[0].textContent = row.dataset.name = "Eva Brandt";
      row.cells[1].textContent = "eva@corvid.example";
      row.querySelector("form").setAttribute("action", "/members/189");
    });
  },

  virtual() {
    const rows = [...body.rows];
    const viewport = document.querySelector("#viewport");
    const draw = () => {
      const first = Math.min(Math.floor(viewport.scrollTop / ROW_HEIGHT), rows.length - ROWS_IN_VIEW);
      const below = rows.length - first - ROWS_IN_VIEW;
      body.parentElement.style.margin = `${first * ROW_HEIGHT}px 0 ${below * ROW_HEIGHT}px`;
      body.replaceChildren(...rows.slice(first, first + ROWS_IN_VIEW));
    };
    viewport.className = "virtual";
    viewport.onscroll = draw;
    draw();
  },
};
