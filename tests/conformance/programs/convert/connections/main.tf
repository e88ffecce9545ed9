# This is only compared and validated. Applying it would try to reach a machine.

resource "terraform_data" "shared" {
  connection {
    type = "winrm"
    host = "shared.invalid"
    user = "admin"
  }

  provisioner "remote-exec" {
    inline = ["hostname"]
    connection {
      host = "${self.id}.invalid"
    }
  }

  provisioner "file" {
    content     = "text"
    destination = "C:/text"
    connection {
      type = "ssh"
      host = "other.invalid"
    }
  }
}

resource "terraform_data" "plain" {
  count = 1
  connection {
    host = "plain.invalid"
  }

  provisioner "remote-exec" {
    when   = destroy
    inline = ["hostname"]
    connection {
      user = "user${count.index}"
    }
  }
}
