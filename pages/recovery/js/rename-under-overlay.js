import { once, recordOnSubmit, replaceButton, showOverlay } from "./kit.js";

once("#headline", "input", () => {
  replaceButton("#publish", "post", "Post announcement");
  showOverlay("#notice");
});
recordOnSubmit("#announcement", "announcements", "Announcement is live");
