fetch "@foundry-rs/anvil-$platform-${cpu/x64/amd64}@1.7.1" "$folder"
chmod +x "$folder/bin/anvil"
launcher anvil "exec '$folder/bin/anvil' \"\$@\""
