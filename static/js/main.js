import { start } from "./navigation.js";

start();
