import * as bindings from "../generated/engine.js";
import { serve } from "./serving";

serve(bindings);
