// Usage: node generate.js OUT CACHE
const { ConstructsMaker } = require("@cdktf/provider-generator");
const { TerraformProviderConstraint } = require("@cdktf/commons");

const [codeMakerOutput, cache] = process.argv.slice(2);
const maker = new ConstructsMaker({ targetLanguage: "typescript", codeMakerOutput }, cache);
maker.generate([new TerraformProviderConstraint("hashicorp/google@6.13.0")]);
