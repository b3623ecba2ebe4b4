# A release with several known bugs, and the one that has fixed them all.
for release in 4.7.0 4.9.6; do
  fetch "@openzeppelin/contracts@$release" "$folder/$release"
done
