import * as bindings from "../generated/whole-engine.js";
import { serve } from "./serving";

serve(bindings);
