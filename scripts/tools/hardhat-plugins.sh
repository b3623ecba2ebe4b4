# Hardhat 2 with the plugins that change where sources come from, or what is compiled.
packages "$folder" hardhat@2.29.1 @nomicfoundation/hardhat-foundry@1.2.1 @nomiclabs/hardhat-vyper@3.0.8 \
  hardhat-dependency-compiler@1.2.1 hardhat-preprocessor@0.1.5
