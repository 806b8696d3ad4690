// Starts the workbench for a curator who annotates without a campaign.

import { start, view } from "./commands.js";
import { SoloSession } from "./solo-session.js";

const session = new SoloSession(view);
start(session);
session.resume();
