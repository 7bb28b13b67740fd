# Fills the current directory with the files that the manual's commands take a reader to have. Its argument is the checkout.
here=${BASH_SOURCE[0]%/*}
ln -s "$1"/{bin,bench,dist,lib,testbed} .
cp -r "$1/examples" "$here"/{Main,Old,Busy}.java .
for name in App Manager Solver Worker; do sed "s/class Main/class $name/" Main.java >$name.java; done

classes=$(mktemp -d)
javac -cp lib/mpi.jar -d "$classes" Main.java
javac -cp lib/mpj.jar -d "$classes" Old.java
jar --create --file app.jar --main-class Main -C "$classes" .

printf '%s slots=2\n' n1 n2 >hosts
echo input >input.dat
echo mesh >mesh.dat
