// Starts the workbench for a student in a campaign.

import { start, view } from "./commands.js";
import { Session } from "./session.js";

const session = new Session(view);
start(session);
const unit = new URLSearchParams(location.search).get("unit");
session.ask(unit ? { unit } : {});
