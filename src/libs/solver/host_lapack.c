/* The matrices are whole, checked, and lie by columns, but for an upper triangle's transpose. */
#include "host_lapack.h"

enum { BLOCK = 64, RIGHT = 1, ADJOINT = 2 };

#define MATRIX(a) (a).data, CS_INT((a).view.column_step)
#define SCRATCH(task) (task)->scratch.data, CS_INT((task)->scratch.extent), CS_INT(0)

void cs_host_cholesky(const cs_task *task) {
  const cs_view *v = &task->c.view;
  const bool lower = v->row_step == 1;
  CS_FORTRAN(v->type, "potrf", lower ? "L" : "U", &task->c.rows, task->c.data,
             CS_INT(lower ? v->column_step : v->row_step), task->info ? task->info : CS_INT(0));
}

void cs_host_lu(const cs_task *task) {
  CS_FORTRAN(task->c.view.type, "getrf", &task->c.rows, &task->c.columns, MATRIX(task->c),
             task->b.data, task->info ? task->info : CS_INT(0));
}

static cublasStatus_t with_scratch(cs_task task, int width, void (*work)(const cs_task *)) {
  cublasStatus_t status =
      cs_temporary(task.handle, &task.scratch, task.c.view.type, BLOCK, width + 2 * BLOCK, 1);
  if (!status)
    status = cs_on_host(&task, work);
  cs_release(task.handle, &task.scratch);
  return status;
}

static void qr(const cs_task *task) {
  CS_FORTRAN(task->c.view.type, "geqrf", &task->c.rows, &task->c.columns, MATRIX(task->c),
             task->b.data, SCRATCH(task));
}

cublasStatus_t cs_host_qr(cs_task task) { return with_scratch(task, task.c.columns, qr); }

static void apply_q(const cs_task *task) {
  const cudaDataType type = task->c.view.type;
  const char *adjoint = cs_is_complex(type) ? "C" : "T";
  CS_FORTRAN(type, "ormqr/unmqr", task->mode & RIGHT ? "R" : "L",
             task->mode & ADJOINT ? adjoint : "N", &task->c.rows, &task->c.columns,
             &task->a.columns, MATRIX(task->a), task->b.data, MATRIX(task->c), SCRATCH(task));
}

/* LAPACK writes to the reflectors and restores them, which another stream must not see. */
cublasStatus_t cs_host_apply_q(cs_task task, bool right, bool adjoint) {
  task.mode = (right ? RIGHT : 0) | (adjoint ? ADJOINT : 0);
  cublasStatus_t status = cs_temporary_copy(task.handle, &task.a, task.a, task.c.view.type, 1);
  if (!status)
    status = with_scratch(task, right ? task.c.rows : task.c.columns, apply_q);
  cs_release(task.handle, &task.a);
  return status;
}

static void form_q(const cs_task *task) {
  CS_FORTRAN(task->c.view.type, "orgqr/ungqr", &task->c.rows, &task->c.columns, &task->b.rows,
             MATRIX(task->c), task->b.data, SCRATCH(task));
}

cublasStatus_t cs_host_form_q(cs_task task) { return with_scratch(task, task.c.columns, form_q); }
