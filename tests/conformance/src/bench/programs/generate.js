// Usage: node generate.js PROVIDER OUT [CACHE]
const { ConstructsMaker } = require("@cdktf/provider-generator");
const { TerraformProviderConstraint } = require("@cdktf/commons");

const [provider, codeMakerOutput, cache] = process.argv.slice(2);
const maker = new ConstructsMaker({ targetLanguage: "typescript", codeMakerOutput }, cache);
maker.generate([new TerraformProviderConstraint(provider)]);
